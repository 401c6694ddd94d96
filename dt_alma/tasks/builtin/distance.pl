% Section 5 of the 2021 paper. Most pairs that the cheap match offers here fail to unify.
if(and(f(X, Y0, T), f(b, Y1, T)), g(X, b, Y0, T)).
