% Which metabolites a bacterial strain can make from its medium. Reactions are lumped, and cofactors left out.
% A reaction runs if one of its enzymes is there: made from a transcribed gene, or supplied by a plasmid.

fif(and(in_medium(M), diffuses(M)), available(M)).
fif(and(in_medium(M), and(carrier(E, M), expressed(E))), available(M)).
fif(and(converts(E, S, P), and(expressed(E), available(S))), available(P)).
fif(and(reversible(E), and(converts(E, P, S), and(expressed(E), available(S)))), available(P)).
fif(and(condenses(E, A, B, P), and(expressed(E), and(available(A), available(B)))), available(P)).
fif(and(decays(S, P), available(S)), available(P)).
fif(and(partner_secretes(Strain, M), cocultured(Strain)), in_medium(M)).

fif(housekeeping(E), expressed(E)).
fif(and(in_operon(E, O), transcribed(O)), expressed(E)).
fif(and(on_plasmid(E, P), carries(P)), expressed(E)).
fif(and(induces(M, O), available(M)), transcribed(O)).
fif(and(stress_response(S, O), under_stress(S)), transcribed(O)).

in_medium(glycerol). in_medium(glucose). in_medium(ethanol). in_medium(ammonia).
in_medium(lactate). in_medium(fucose). in_medium(acetate). in_medium(succinate).
diffuses(glycerol). diffuses(ethanol). diffuses(ammonia). diffuses(acetate). diffuses(urea).
carrier(pts, glucose). carrier(lldp, lactate). carrier(fucp, fucose). carrier(dcta, succinate).
carrier(lacy, lactose). carrier(dcta, malate). carrier(cyca, alanine).

converts(pgi, glucose, f6p).            converts(pfk, f6p, triose).
converts(glpk, glycerol, g3p).          converts(glpd, g3p, triose).
converts(gap, triose, pep).             converts(pyk, pep, pyruvate).
converts(lldd, lactate, pyruvate).      converts(pdh, pyruvate, acetyl_coa).
converts(adh, ethanol, acetaldehyde).   converts(aldh, acetaldehyde, acetyl_coa).
converts(acs, acetate, acetyl_coa).     converts(ppc, pep, oxaloacetate).
converts(pyc, pyruvate, oxaloacetate).  converts(mdh, malate, oxaloacetate).
converts(sdh, succinate, fumarate).     converts(fum, fumarate, malate).
converts(fuca, fucose, triose).         converts(lacz, lactose, glucose).
converts(icd, citrate, oxoglutarate).   converts(suc, oxoglutarate, succinate).
converts(acea, citrate, glyoxylate).    converts(ansa, asparagine, aspartate).
converts(ure, urea, ammonia).           converts(pand, aspartate, beta_alanine).
converts(pyd, uracil, beta_alanine).
condenses(glta, oxaloacetate, acetyl_coa, citrate).
condenses(aceb, glyoxylate, acetyl_coa, malate).
condenses(gdh, oxoglutarate, ammonia, glutamate).
condenses(aspc, oxaloacetate, glutamate, aspartate).
condenses(aspa, fumarate, ammonia, aspartate).
condenses(asna, aspartate, ammonia, asparagine).
reversible(pgi). reversible(gap). reversible(mdh). reversible(fum). reversible(adh).
decays(oxaloacetate, pyruvate).

housekeeping(pts). housekeeping(pgi). housekeeping(pfk). housekeeping(gap). housekeeping(pyk).
housekeeping(pdh). housekeeping(ppc). housekeeping(mdh). housekeeping(glta). housekeeping(icd).
housekeeping(gdh). housekeeping(aspc). housekeeping(adh). housekeeping(acs). housekeeping(dcta).
housekeeping(sdh). housekeeping(fum). housekeeping(aspa). housekeeping(pand).
in_operon(glpk, glp). in_operon(glpd, glp). in_operon(lldp, lld). in_operon(lldd, lld).
in_operon(fucp, fuc). in_operon(fuca, fuc). in_operon(acea, ace). in_operon(aceb, ace).
in_operon(lacy, lac). in_operon(lacz, lac).
induces(glycerol, glp). induces(pyruvate, lld). induces(fucose, fuc). induces(acetate, ace).
induces(lactose, lac).
stress_response(starvation, ace).
on_plasmid(pyc, p1). on_plasmid(pyd, p2).
