% A small grammar. Nouns can be dressed up one rhyme at a time, but a refrain sings its whole line three times.
phrase(noun, moon).
phrase(verb, rhyme(croon)).
if(phrase(noun, N), phrase(subject, the(N))).
if(phrase(noun, N), phrase(title, rhyme(N))).
if(phrase(title, T), phrase(title, rhyme(T))).
if(and(phrase(subject, S), phrase(verb, V)), phrase(line, says(S, V))).
if(phrase(line, L), phrase(verse, refrain(L, L, L))).
if(phrase(verse, V), phrase(line, coda(V, rhyme(soon)))).
