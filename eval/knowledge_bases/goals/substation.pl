% Supply in a distribution network after a storm, from the switch states that the control room can establish.

fif(infeed(Bus), live(Bus)).
fif(and(feeds(Switch, From, To), and(closed(Switch), live(From))), live(To)).
fif(and(tie(Switch, A, B), and(closed(Switch), live(A))), live(B)).
fif(and(tie(Switch, A, B), and(closed(Switch), live(B))), live(A)).
fif(and(transformer(T, High, Low), and(in_service(T), live(High))), live(Low)).
fif(and(generator(G, Bus), running(G)), live(Bus)).

fif(and(telemetry(Switch, Unit, on), reachable(Unit)), closed(Switch)).
fif(crew_report(Switch, on), closed(Switch)).
fif(and(ganged(Switch, Other), closed(Other)), closed(Switch)).
fif(and(recloser(Switch), fault_cleared(Switch)), closed(Switch)).

fif(fibre(Unit), reachable(Unit)).
fif(and(radio(Unit, Relay), reachable(Relay)), reachable(Unit)).
fif(and(modem(Unit, Mast), mast_up(Mast)), reachable(Unit)).

fif(and(black_start(G), fuelled(G)), running(G)).
fif(and(auxiliaries(G, Bus), and(live(Bus), fuelled(G))), running(G)).

fif(and(connected(Load, Bus), live(Bus)), supplied(Load)).
fif(and(battery(Load, B), charged(B)), supplied(Load)).

infeed(grid_north). infeed(grid_south).
transformer(t1, grid_north, hill). transformer(t2, grid_south, harbour). transformer(t3, grid_south, mill).
transformer(t4, grid_north, quarry).
in_service(t1). in_service(t2). in_service(t4).
generator(diesel, depot). generator(turbine, mill). generator(hydro, weir).
black_start(diesel). black_start(hydro). auxiliaries(turbine, dock). fuelled(turbine).

feeds(s1, hill, school). feeds(s2, hill, farm). feeds(s3, harbour, dock). feeds(s4, harbour, market).
feeds(s5, quarry, village). feeds(s6, mill, river). feeds(s7, market, station). feeds(s8, depot, east_yard).
feeds(s9, river, west_yard). feeds(s10, village, east_yard). feeds(s11, weir, west_yard).
feeds(s12, station, east_yard). feeds(s13, farm, weir).
tie(k1, school, market). tie(k2, farm, village). tie(k3, east_yard, west_yard). tie(k4, station, depot).
tie(k5, school, river). tie(k6, dock, depot).

telemetry(s1, u_hill, on). telemetry(s2, u_hill, on). telemetry(s3, u_harbour, off). telemetry(s4, u_harbour, on).
telemetry(s5, u_quarry, on). telemetry(s6, u_mill, on). telemetry(s7, u_market, off). telemetry(s8, u_depot, on).
telemetry(s9, u_river, on). telemetry(s10, u_village, on). telemetry(s11, u_weir, on). telemetry(s13, u_farm, off).
telemetry(k1, u_market, off). telemetry(k2, u_farm, on). telemetry(k3, u_yard, on). telemetry(k4, u_depot, on).
telemetry(k5, u_river, off). telemetry(k6, u_depot, on).
crew_report(s12, on). crew_report(s7, off). crew_report(s10, off). crew_report(k5, on).
recloser(s13). recloser(s3).

fibre(u_hill). fibre(u_harbour). fibre(u_market).
radio(u_farm, u_hill). radio(u_quarry, u_farm). radio(u_depot, u_harbour). radio(u_mill, u_depot).
radio(u_river, u_market). radio(u_river, u_village). radio(u_weir, u_quarry). radio(u_yard, u_mill).
radio(u_yard, u_village). radio(u_village, u_church). radio(u_church, u_village).
modem(u_village, ridge). modem(u_yard, ridge).

connected(waterworks, east_yard). connected(waterworks, west_yard). connected(cold_store, dock).
connected(signals, station). battery(waterworks, bank1). battery(signals, bank2). charged(bank2).
