% An auditor opens one firm's books at a time. Overbilling shows in a single payment,
% but a ring of three firms shows only when all three payments have been traced, and then implicates their directors.
opened(acme).
pays(acme, bolt, 90). pays(acme, crux, 70). pays(acme, dune, 10).
pays(bolt, echo, 80). pays(bolt, fern, 60). pays(crux, gale, 75). pays(echo, gale, 20).
pays(dune, hive, 15). pays(hive, iris, 30). pays(iris, dune, 25). pays(iris, jade, 95). pays(fern, jade, 5).
director(dune, kay). director(hive, lou). director(hive, max). director(iris, ned). director(bolt, oli).

traced(A, B, Sum) :- opened(A), pays(A, B, Sum).
opened(B) :- traced(_, B, _).
overbilled(B, fraud(A)) :- traced(A, B, Sum), Sum > 50.
ring(A, fraud(fraud(via(B, C)))) :- traced(A, B, _), traced(B, C, _), traced(C, A, _).
indicted(Person, fraud(Scheme)) :- ring(Firm, Scheme), director(Firm, Person).
