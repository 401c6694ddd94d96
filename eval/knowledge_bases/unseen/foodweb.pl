% Two pollutants climb the food web of an estuary, and each warning for a species that people catch counts.
% Shellfish give quick warnings; the large ones need both pollutants traced to the same fish.
spilled(mercury, mud).
spilled(dioxin, plankton).
eats(worm, mud).
eats(cockle, mud).
eats(snail, mud).
eats(mussel, plankton).
eats(oyster, plankton).
eats(shrimp, plankton).
eats(jellyfish, plankton).
eats(goby, worm).
eats(goby, shrimp).
eats(sandpiper, worm).
eats(starfish, mussel).
eats(bass, goby).
eats(eel, goby).
eats(flounder, goby).
eats(heron, eel).
gathered(cockle).
gathered(mussel).
gathered(oyster).
fished(bass).
fished(eel).
fished(flounder).
sold(bass, quay).
sold(bass, inland).
sold(eel, quay).
carries(Eater, Toxin) :- spilled(Toxin, Source), eats(Eater, Source).
carries(Eater, Toxin) :- carries(Prey, Toxin), eats(Eater, Prey).
notice(Species, Toxin, warning) :- spilled(Toxin, Source), eats(Species, Source), gathered(Species).
notice(Species, Toxin, [warning, warning, warning]) :- carries(Species, Toxin), fished(Species).
ban(Species, [warning, warning, warning, warning, warning]) :- carries(Species, mercury), carries(Species, dioxin), fished(Species).
recall(Species, Stall, Grounds, warning) :- ban(Species, Grounds), sold(Species, Stall).
