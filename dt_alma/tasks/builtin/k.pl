% The knowledge base of both papers. They also write l as `location` or `book`, f as `right`, g as `left`.
l(a).
if(l(X), l(f(X))).
if(l(X), l(g(X))).
