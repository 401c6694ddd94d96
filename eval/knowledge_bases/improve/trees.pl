% Joining two trees takes two resolutions, and the first earns nothing.
tree(leaf).
if(and(tree(X), tree(Y)), tree(fork(X, Y))).
if(tree(X), tree(stem(X))).
