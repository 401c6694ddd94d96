% A small observatory earns citations for flashes that it announces, and more for spectra of confirmed ones.
% Alerts arrive during the night, so it pays to set up early; one flash proves a satellite, and is retracted.
flash(t1, lyra).
flash(t2, lyra).
flash(t3, cetus).
instrument(spectrograph).
instrument(polarimeter).
above_horizon(lyra).
above_horizon(draco).
lamp(spectrograph, neon).
fif(flash(T, Field), candidate(T, Field)).
fif(flash(T, Field), rumour(T, citation)).
fif(instrument(I), cooled(I)).
fif(and(cooled(I), lamp(I, Gas)), calibrated(I)).
fif(and(calibrated(I), above_horizon(Field)), pointed(I, Field)).
fif(and(pointed(I, Field), and(flash(T, Field), confirmed(T))), spectrum(T, Field, [citation, citation, citation])).
fif(and(spectrum(A, Field, C), and(spectrum(B, Field, D), same_host(A, B))), paper(A, B, C, D)).
fif(and(paper(A, B, C, D), paper(B, E, D, F)), catalogue(A, B, E, [C, D, F])).
fif(and(candidate(T, Field), pointed(polarimeter, Field)), jet(T, [citation, citation, citation, citation])).
confirmed(t1).
same_host(t4, t5).
same_host(t5, t6).
