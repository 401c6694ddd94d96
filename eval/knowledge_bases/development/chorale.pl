% Chords follow one another by the rules of harmony. A piece counts only once it has closed from the dominant,
% and is paid for variety: see chorale.py.
tune(tonic, [tonic]).
if(tune(tonic, T), tune(dominant, [dominant | T])).
if(tune(tonic, T), tune(mediant, [mediant | T])).
if(tune(tonic, T), tune(subdominant, [subdominant | T])).
if(tune(mediant, T), tune(submediant, [submediant | T])).
if(tune(submediant, T), tune(subdominant, [subdominant | T])).
if(tune(subdominant, T), tune(supertonic, [supertonic | T])).
if(tune(subdominant, T), tune(dominant, [dominant | T])).
if(tune(supertonic, T), tune(dominant, [dominant | T])).
if(tune(dominant, T), tune(tonic, [tonic | T])).
if(tune(dominant, T), piece(major, T)).
if(piece(major, T), piece(minor, T)).
