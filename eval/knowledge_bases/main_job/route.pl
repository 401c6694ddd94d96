% A two-place predicate, with a rule that swaps its arguments.
leads(gate, yard).
if(leads(P, Q), leads(Q, left(P))).
if(leads(P, Q), leads(P, right(Q))).
if(leads(P, Q), leads(back(P), Q)).
