% A robot at the door of a library. Some aisles lead to books, and some only use up its time.
at(door).

aisle(door, fiction).
aisle(door, maps).
aisle(maps, archive).
aisle(door, cafe).
aisle(cafe, garden).
aisle(garden, shed).

holds(fiction, novel).
holds(maps, atlas).
holds(archive, diary).
holds(archive, letters).

fif(and(at(Here), aisle(Here, There)), at(There)).
fif(and(at(Here), holds(Here, Book)), found(Book)).
