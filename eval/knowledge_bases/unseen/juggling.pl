% A juggler moves between patterns, and every routine so far is scored by the tricks in it. Each throw is tiring.
% The cascade has a trick every other throw; the shower has several each time round, but takes plain throws to enter.
routine(cascade, []).
plain(cascade, lifted).
plain(lifted, crossed).
plain(cascade, columns).
plain(columns, dropped).
plain(outside, cascade).
plain(shower, dropped).
fancy(cascade, outside).
fancy(columns, claw).
fancy(shower, box).
flourish(crossed, shower).
flourish(box, shower).
finale(box).
routine(To, [toss|Done]) :- routine(From, Done), plain(From, To).
routine(To, [trick|Done]) :- routine(From, Done), fancy(From, To).
routine(To, [trick, trick, trick|Done]) :- routine(From, Done), flourish(From, To).
encore(Done, Done) :- routine(Pattern, Done), finale(Pattern).
