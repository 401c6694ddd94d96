% Role-based trust management among research institutions. role(A, R) is the role R as A defines it.
% Credentials name a member, include one role in another, link through the members of a role, or intersect two.

fif(grants(Role, P), holds(P, Role)).
fif(and(includes(Role, Other), holds(P, Other)), holds(P, Role)).
fif(and(links(Role, Via, Name), and(holds(Issuer, Via), holds(P, role(Issuer, Name)))), holds(P, Role)).
fif(and(both(Role, A, B), and(holds(P, A), holds(P, B))), holds(P, Role)).
fif(and(deputy(P, Q), and(delegable(Role), holds(Q, Role))), holds(P, Role)).
fif(and(key_rollover(P, Old), holds(Old, Role)), holds(P, Role)).

fif(and(acl(Thing, Action, Role), holds(P, Role)), may(P, Action, Thing)).
fif(and(inside(Thing, Folder), may(P, Action, Folder)), may(P, Action, Thing)).
fif(and(implies(Stronger, Action), may(P, Stronger, Thing)), may(P, Action, Thing)).
fif(owner(P, Thing), may(P, administer, Thing)).
fif(and(emergency(Thing), holds(P, role(archive, on_call))), may(P, read, Thing)).

implies(administer, write). implies(write, read). implies(read, list).
inside(scans, cohort). inside(cohort, holdings). inside(codebook, cohort).
owner(key1, cohort). owner(key4, codebook).
acl(holdings, administer, role(archive, operator)).
acl(holdings, list, role(archive, visitor)).
acl(cohort, read, role(archive, approved)).
acl(cohort, write, role(archive, curator)).
acl(scans, read, role(clinic, radiologist)).
acl(scans, write, role(archive, uploader)).

both(role(archive, approved), role(archive, researcher), role(ethics, trained)).
both(role(archive, curator), role(archive, visitor), role(archive, staff)).
both(role(archive, uploader), role(archive, affiliate), role(clinic, staff)).
both(role(clinic, radiologist), role(league, alumnus), role(board, licensed)).
links(role(archive, researcher), role(league, university), faculty).
links(role(archive, researcher), role(council, institute), fellow).
links(role(archive, affiliate), role(league, university), member).
links(role(archive, visitor), role(library, partner), reader).
links(role(league, alumnus), role(league, university), graduate).
links(role(league, university), role(league, accreditor), accredited).
links(role(ethics, trained), role(ethics, provider), passed).
includes(role(archive, visitor), role(archive, affiliate)).
includes(role(archive, staff), role(archive, operator)).
includes(role(library, partner), role(league, university)).
includes(role(library, partner), role(council, institute)).
includes(role(north, member), role(north, student)).
includes(role(north, member), role(north, faculty)).
includes(role(north, reader), role(north, member)).
includes(role(south, member), role(south, faculty)).
includes(role(south, reader), role(south, member)).
includes(role(south, faculty), role(south, lecturer)).
includes(role(south, faculty), role(south, professor)).
includes(role(clinic, staff), role(clinic, radiologist)).
delegable(role(archive, operator)). delegable(role(archive, visitor)). delegable(role(north, member)).
deputy(key7, key2). deputy(key7, key3). deputy(key5, key1).

grants(role(league, university), north). grants(role(league, university), east).
grants(role(league, university), west). grants(role(league, accreditor), agency).
grants(role(agency, accredited), south). grants(role(agency, accredited), coast).
grants(role(council, institute), marine). grants(role(council, institute), polar).
grants(role(ethics, provider), online). grants(role(ethics, provider), clinic). grants(role(ethics, provider), east).
grants(role(archive, operator), key1). grants(role(north, faculty), key2). grants(role(north, student), key3).
grants(role(north, student), key7). grants(role(east, graduate), key7). grants(role(south, lecturer), key7).
grants(role(south, professor), key4). grants(role(marine, reader), key7). grants(role(polar, fellow), key5).
grants(role(clinic, passed), key7). grants(role(online, passed), key3). grants(role(board, licensed), key6).
grants(role(clinic, staff), key6). grants(role(west, member), key7). grants(role(coast, graduate), key2).
