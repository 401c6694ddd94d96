% The stratigraphy of an excavation in three trenches. Contexts are numbered, and years are of the common era.
% A context is later than what it lies on, cuts or fills, and no older than the youngest thing in it.

later(A, B) :- directly_later(A, B).
later(A, C) :- directly_later(A, B), later(B, C).
later(A, C) :- same_deposit(A, B), later(B, C).

directly_later(A, B) :- lies_on(A, B).
directly_later(A, B) :- cuts(A, B).
directly_later(A, B) :- fills(A, B).
directly_later(A, B) :- abuts(A, B).
directly_later(A, B) :- reuses_stone_of(A, B).

same_deposit(A, B) :- correlated(A, B) ; correlated(B, A).
same_deposit(A, B) :- sherd(S, A), refits(S, T), sherd(T, B).

not_before(C, Year) :- coin(C, Issue), minted(Issue, Year).
not_before(C, Year) :- sherd(S, C), ware(S, W), first_made(W, Year).
not_before(C, Year) :- timber(C, Sample), felled(Sample, Year).
not_before(C, Year) :- charcoal(C, Sample), calibrated_from(Sample, Year).
not_before(C, Year) :- later(C, B), not_before(B, Year).

postdates(Feature, Event) :- part_of(C, Feature), not_before(C, Year), happened(Event, Then), Year > Then.
postdates(Feature, Event) :- part_of(C, Feature), later(C, B), trace_of(B, Event).
postdates(Feature, Event) :- inscription(Feature, Text), mentions(Text, Event).

part_of(c104, bath_house). part_of(c105, bath_house). part_of(c203, bath_house). part_of(c304, bath_house).
part_of(c302, kiln). part_of(c108, barrack). part_of(c208, rampart).
happened(fire, 155). happened(withdrawal, 260). happened(flood, 120).
trace_of(c107, fire). trace_of(c307, flood). trace_of(c301, withdrawal).

% Trench 1
lies_on(c101, c102). lies_on(c102, c104). abuts(c104, c105). fills(c105, c106). cuts(c106, c107).
lies_on(c104, c107). lies_on(c107, c108). lies_on(c108, c109). lies_on(c109, c110). cuts(c106, c109).
% Trench 2
lies_on(c201, c202). lies_on(c202, c203). lies_on(c203, c204). lies_on(c203, c207). lies_on(c204, c208).
lies_on(c205, c206). lies_on(c206, c208). abuts(c207, c208). lies_on(c208, c209). lies_on(c209, c210).
% Trench 3
lies_on(c301, c302). cuts(c302, c303). lies_on(c303, c304). fills(c304, c305). cuts(c305, c306).
cuts(c305, c307). lies_on(c306, c307). lies_on(c307, c308). lies_on(c308, c309).
correlated(c110, c210). correlated(c309, c210). correlated(c205, c306). correlated(c109, c209).
correlated(c101, c201).

coin(c102, radiate). coin(c107, denarius). coin(c206, radiate). coin(c209, dupondius).
coin(c308, dupondius). coin(c204, sestertius). coin(c301, follis).
minted(dupondius, 77). minted(sestertius, 118). minted(denarius, 148). minted(radiate, 270). minted(follis, 310).
sherd(s1, c108). sherd(s2, c207). sherd(s3, c109). sherd(s4, c307). sherd(s5, c202). sherd(s6, c210).
ware(s1, samian). ware(s2, samian). ware(s3, rusticated). ware(s4, burnished). ware(s5, colour_coated).
ware(s6, rusticated).
first_made(samian, 70). first_made(rusticated, 75). first_made(burnished, 120). first_made(colour_coated, 275).
refits(s1, s2).
timber(c208, post1). timber(c105, pile4). felled(post1, 83).
charcoal(c107, lab7).
