% Classification in a small medical terminology, by the completion rules of the description logic EL.
% has(C, R, D) says that every C stands in the relation R to some D.

is_a(C, D) :- told(C, D).
is_a(C, E) :- told(C, D), is_a(D, E).
is_a(C, D) :- defined(D, Genus, R, Filler), is_a(C, Genus), has(C, R, Filler).
is_a(C, D) :- intersection(D, A, B), is_a(C, A), is_a(C, B).
is_a(C, D) :- domain(R, D), has(C, R, _).
is_a(C, D) :- synonym(C, Other), is_a(Other, D).

has(C, R, D) :- stated(C, R, D).
has(C, R, D) :- is_a(C, Parent), stated(Parent, R, D).
has(C, R, E) :- has(C, R, D), is_a(D, E).
has(C, S, D) :- subrole(R, S), has(C, R, D).
has(C, T, E) :- chain(R, S, T), has(C, R, D), has(D, S, E).

chain(site, part_of, site).  chain(part_of, part_of, part_of).  chain(due_to, agent, agent).
subrole(layer_of, part_of).  subrole(branch_of, part_of).  subrole(direct_site, site).
domain(agent, disorder).  domain(method, procedure).

defined(heart_disease, disorder, site, heart).
defined(vascular_disease, disorder, site, vessel).
defined(lung_disease, disorder, site, lung).
defined(infection, disorder, agent, microbe).
defined(heart_disease, malformation, arises_in, heart_tube).
defined(heart_operation, procedure, site, heart).
intersection(cardiac_infection, heart_disease, infection).
intersection(cardiac_infection, carditis, abscess).
intersection(carditis, inflammation, heart_disease).

told(valve_endocarditis, endocarditis).  told(valve_endocarditis, valve_lesion).
told(valve_endocarditis, device_complication).  told(endocarditis, inflammation).
told(valve_lesion, lesion).  told(lesion, finding).  told(inflammation, disorder).  told(disorder, finding).
told(device_complication, complication).  told(complication, adverse_event).  told(adverse_event, event).
told(bacteraemia, blood_finding).  told(blood_finding, finding).  told(pneumonia, inflammation).
told(abscess, lesion).  told(malformation, lesion).
told(staphylococcus, coccus).  told(staphylococcus, skin_flora).  told(coccus, microbe).
told(skin_flora, commensal).  told(commensal, organism).  told(microbe, organism).
told(mitral_valve, valve).  told(valve, body_structure).  told(endocardium, membrane).
told(membrane, tissue).  told(tissue, body_structure).  told(heart, hollow_organ).  told(hollow_organ, organ).
told(organ, body_structure).  told(prosthesis, implant).  told(implant, device).  told(artery, vessel).

stated(valve_endocarditis, direct_site, prosthesis).  stated(valve_endocarditis, due_to, bacteraemia).
stated(valve_endocarditis, course, acute).  stated(endocarditis, site, endocardium).
stated(valve_lesion, site, valve).  stated(device_complication, due_to, implant).
stated(device_complication, after, surgery).  stated(inflammation, morphology, exudate).
stated(bacteraemia, agent, staphylococcus).  stated(bacteraemia, site, blood).
stated(pneumonia, site, lung).  stated(endocardium, part_of, heart).  stated(heart, part_of, mediastinum).
stated(mediastinum, part_of, thorax).  stated(lung, part_of, thorax).  stated(valve, part_of, circulation).
stated(mitral_valve, part_of, heart).  stated(blood, part_of, circulation).
