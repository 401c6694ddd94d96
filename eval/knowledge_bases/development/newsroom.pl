% A story needs two reliable sources. The gossip is trusted from the start but is discredited late,
% and every story that rests on it is retracted. Other sources must be met and vetted first.
reliable(gossip). reliable(archive).
contact(clerk). contact(driver). contact(nurse). contact(crank).
record(clerk, clean). record(driver, clean). record(nurse, clean). record(crank, forged).
says(gossip, affair). says(gossip, feud). says(gossip, yacht). says(gossip, wig).
says(archive, affair). says(archive, feud). says(archive, yacht). says(archive, wig).
says(archive, bribes). says(archive, dumping). says(archive, queues). says(nurse, queues). says(crank, wig).
grave(bribes). grave(dumping).

fif(contact(S), met(S)).
fif(and(met(S), record(S, clean)), reliable(S)).
fif(and(reliable(S), says(S, Topic)), sourced(Topic, S)).
story(Topic, scoop(S)) :- sourced(Topic, archive), sourced(Topic, S), S \= archive.
front_page(Topic, scoop(Story)) :- story(Topic, Story).
prize(Topic, scoop(scoop(Page))) :- front_page(Topic, Page), grave(Topic).
