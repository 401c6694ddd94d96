% A text passes into another language through someone who reads the one and writes the other.
% An interpreter, once briefed, serves for every text. Filing a note is quicker, and worth little.
text(french, note(clause(greeting))).
text(greek, treaty(clause(peace), clause(trade), clause(borders))).
text(greek, accord(clause(fish), clause(ports))).
text(greek, pact(clause(arms), clause(envoys), clause(tolls))).
text(french, note(clause(thanks))).
reads(ines, french). writes(ines, dutch).
reads(omar, greek). writes(omar, latin).
reads(piet, dutch).
if(and(text(From, T), and(reads(Who, From), writes(Who, To))), text(To, T)).
if(text(latin, T), ratified(T, clause(seal))).
if(text(Language, note(N)), filed(Language, N)).
