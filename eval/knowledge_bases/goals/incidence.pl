% A deductive database for plane geometry. Lines are named, and so are segments, by their end points.
% The figure is a triangle abc with the midpoints d, e and f of its sides, two altitudes and its circumcircle.

parallel(L, M) :- given_parallel(L, M).
parallel(L, M) :- parallel(M, L).
parallel(L, N) :- parallel(L, M), parallel(M, N).
parallel(L, N) :- perpendicular(L, M), perpendicular(M, N).
parallel(L, M) :- joins(L, P, Q), midpoint(P, A, B), midpoint(Q, A, C), joins(M, B, C).
parallel(L, M) :- parallelogram(A, B, C, D), joins(L, A, B), joins(M, D, C).
parallel(L, M) :- translation_of(L, M).

perpendicular(L, M) :- altitude(L, M).
perpendicular(L, M) :- perpendicular(M, L).
perpendicular(L, N) :- parallel(L, M), perpendicular(M, N).
perpendicular(L, M) :- joins(L, P, Q), joins(M, A, B), equidistant(P, A, B), equidistant(Q, A, B).
perpendicular(L, M) :- tangent(L, Circle, P), centre(Circle, O), joins(M, O, P).
perpendicular(L, M) :- diameter(Circle, A, B), on_circle(P, Circle), joins(L, P, A), joins(M, P, B).
perpendicular(L, M) :- rhombus(A, B, C, D), joins(L, A, C), joins(M, B, D).

equidistant(P, A, B) :- midpoint(P, A, B).
equidistant(P, A, B) :- centre(Circle, P), on_circle(A, Circle), on_circle(B, Circle).
equidistant(P, A, B) :- reflection(A, L, B), joins(L, P, _).
equidistant(P, A, C) :- equidistant(P, A, B), equidistant(P, B, C).

midpoint(M, A, B) :- midpoint(M, B, A).
midpoint(O, A, B) :- diameter(Circle, A, B), centre(Circle, O).
joins(L, A, B) :- joins(L, B, A).

midpoint(d, b, c). midpoint(e, a, c). midpoint(f, a, b).
midpoint(p, a, h). midpoint(q, b, h).
centre(circumcircle, o).
on_circle(a, circumcircle). on_circle(b, circumcircle). on_circle(c, circumcircle).
tangent(tangent_a, circumcircle, a). tangent(tangent_b, circumcircle, b).
altitude(ah, bc). altitude(bh, ac).
given_parallel(through_c, ab). given_parallel(through_b, ac).

joins(ab, a, b). joins(bc, b, c). joins(ac, a, c).
joins(de, d, e). joins(fe, f, e). joins(fd, f, d). joins(pq, p, q).
joins(ah, a, h). joins(bh, b, h). joins(ch, c, h).
joins(oa, o, a). joins(ob, o, b). joins(od, o, d). joins(oe, o, e). joins(of, o, f).
