% A student picks courses, each worth its credits, and advanced ones need one or two others passed first.
% Electives pay now; the foundations pay little, and the best thesis needs a laboratory that the grades do not allow.
elective(pottery).
elective(rowing).
elective(astronomy).
elective(rhetoric).
elective(botany).
elective(drawing).
foundation(calculus).
foundation(algebra).
foundation(coding).
foundation(latin).
follows(probability, calculus).
follows(mechanics, calculus).
follows(algorithms, coding).
follows(epigraphy, latin).
joins(numerics, algebra, coding).
joins(statistics, probability, algebra).
joins(quantum, mechanics, algebra).
joins(learning, statistics, algorithms).
joins(philology, epigraphy, greek).
laboratory(vision, learning, 60).
laboratory(optics, quantum, 85).
laboratory(climate, numerics, 70).
average(72).
passed(Course) :- elective(Course) ; foundation(Course).
passed(Course) :- follows(Course, Earlier), passed(Earlier).
passed(Course) :- joins(Course, One, Other), passed(One), passed(Other).
admitted(Lab) :- laboratory(Lab, Course, Least), passed(Course), average(Grade), Grade >= Least.
thesis(Lab) :- admitted(Lab).
honours(One, Other) :- thesis(One), thesis(Other), laboratory(One, _, A), laboratory(Other, _, B), A < B.
