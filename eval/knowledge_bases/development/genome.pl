% Contigs join where one ends as the next begins. The short fragment is ready to assemble. The rich ones
% lie either side of a gap, whose reads must first be cleaned.
contig(a, b, gene(lac)). contig(b, c, spacer). contig(c, d, gene(trp)). contig(d, e, spacer).
contig(p, q, operon(gene(his), gene(ara))). contig(s, t, operon(gene(rec), gene(pol))).
read(q, r, noisy). read(r, s, noisy). read(e, f, noisy). read(u, v, noisy). read(t, u, chimeric).

read(From, To, trimmed) :- read(From, To, noisy).
read(From, To, discarded) :- read(From, To, chimeric).
contig(From, To, spacer) :- read(From, To, trimmed).
contig(From, To, join(Left, Right)) :- contig(From, Mid, Left), contig(Mid, To, Right).
annotated(From, To, Sequence) :- contig(From, To, Sequence), promoter(From), terminator(To).
promoter(p). terminator(t).
