% A phrase-structure grammar with number agreement, over the positions of one sentence:
% "the old man the boats near the light houses".

s(I, K) :- np(I, J, N), vp(J, K, N).
s(I, K) :- vp(I, K, plural).
s(I, K) :- aux(I, A, N), np(A, J, N), vp(J, K, plural).
s(I, K) :- s(I, A), conj(A, B), s(B, K).
s(I, K) :- pp(I, J), s(J, K).

np(I, K, N) :- word(I, K, W), pronoun(W, N).
np(I, K, N) :- word(I, J, W), determiner(W), nominal(J, K, N).
np(I, K, plural) :- nominal(I, K, plural).
np(I, K, plural) :- word(I, J, the), word(J, K, W), adjective(W).
np(I, K, N) :- np(I, J, N), pp(J, K).
np(I, K, N) :- np(I, J, N), relative(J, K, N).
np(I, K, plural) :- np(I, A, _), conj(A, B), np(B, K, _).

nominal(I, K, N) :- word(I, K, W), noun(W, N).
nominal(I, K, N) :- word(I, J, W), adjective(W), nominal(J, K, N).
nominal(I, K, N) :- nominal(I, J, singular), word(J, K, W), noun(W, N).

vp(I, K, N) :- word(I, K, W), intransitive(W, N).
vp(I, K, N) :- word(I, J, W), transitive(W, N), np(J, K, _).
vp(I, K, N) :- word(I, A, W), ditransitive(W, N), np(A, B, _), np(B, K, _).
vp(I, K, N) :- word(I, J, W), takes_clause(W, N), s(J, K).
vp(I, K, N) :- aux(I, J, N), vp(J, K, plural).
vp(I, K, N) :- vp(I, J, N), word(J, K, W), adverb(W).

relative(I, K, N) :- word(I, J, that), vp(J, K, N).
relative(I, K, _) :- np(I, J, N), word(J, K, W), transitive(W, N).
pp(I, K) :- word(I, J, W), preposition(W), np(J, K, _).
aux(I, K, N) :- word(I, K, W), auxiliary(W, N).
conj(I, K) :- word(I, K, W), conjunction(W).

determiner(the). determiner(some).
pronoun(they, plural). pronoun(it, singular).
noun(man, singular). noun(men, plural). noun(boat, singular). noun(boats, plural).
noun(light, singular). noun(house, singular). noun(houses, plural). noun(sail, singular).
adjective(old). adjective(light). adjective(near). adjective(fast).
transitive(man, plural). transitive(mans, singular). transitive(light, plural).
transitive(houses, singular). transitive(near, plural). transitive(sail, plural).
intransitive(boats, singular). intransitive(sail, plural). intransitive(light, plural).
ditransitive(give, plural). ditransitive(light, plural).
preposition(near). preposition(with).
adverb(near). adverb(fast).
auxiliary(do, plural). auxiliary(does, singular).
conjunction(but).

word(0, 1, the). word(1, 2, old). word(2, 3, man). word(3, 4, the). word(4, 5, boats).
word(5, 6, near). word(6, 7, the). word(7, 8, light). word(8, 9, houses).
