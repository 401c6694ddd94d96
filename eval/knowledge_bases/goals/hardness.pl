% Hardness results, put together from a catalogue of reductions between decision problems.

if(complete_for(P, C), hard_for(P, C)).
if(and(karp(A, B), hard_for(A, C)), hard_for(B, C)).
if(and(logspace(A, B), hard_for(A, C)), hard_for(B, C)).
if(and(special_case(A, B), hard_for(A, C)), hard_for(B, C)).
if(and(parsimonious(A, B), hard_for(A, C)), hard_for(B, C)).
if(and(contained_in(C, D), hard_for(P, D)), hard_for(P, C)).
if(and(complement(A, B), and(dual(C, D), hard_for(A, C))), hard_for(B, D)).
if(and(dichotomy(P, C), lacks_polymorphism(P)), hard_for(P, C)).
if(and(karp(A, B), karp(B, C)), karp(A, C)).
if(equivalent(A, B), karp(A, B)).
if(equivalent(A, B), karp(B, A)).

contained_in(np, pspace). contained_in(conp, pspace). contained_in(pspace, exptime).
contained_in(np, sigma2). contained_in(conp, sigma2). contained_in(sigma2, pspace).
dual(np, conp). dual(conp, np). dual(pspace, pspace).

complete_for(sat, np).
complete_for(qbf, pspace).
complete_for(circuit_value, p).
complete_for(reachability, nl).
complete_for(three_dimensional_matching, np).

karp(sat, three_sat).
karp(three_sat, independent_set).
karp(three_sat, three_colouring).
karp(vertex_cover, hamiltonian_cycle).
karp(hamiltonian_cycle, travelling_salesman).
karp(exact_cover, subset_sum).
karp(subset_sum, partition).
karp(partition, bin_packing).
karp(max_flow, linear_programming).
karp(bipartite_matching, max_flow).
karp(linear_programming, integer_programming).
karp(graph_isomorphism, subgraph_isomorphism).
karp(factoring, integer_programming).
karp(knapsack, integer_programming).
karp(qbf, geography).
equivalent(independent_set, clique).
equivalent(independent_set, vertex_cover).
equivalent(set_cover, hitting_set).
equivalent(shortest_path, difference_constraints).
logspace(reachability, shortest_path).
logspace(reachability, two_sat).
logspace(circuit_value, horn_sat).
logspace(circuit_value, max_flow).
logspace(horn_sat, linear_programming).
logspace(two_sat, integer_programming).
special_case(three_dimensional_matching, exact_cover).
special_case(subset_sum, knapsack).
special_case(clique, subgraph_isomorphism).
special_case(difference_constraints, linear_programming).
special_case(difference_constraints, integer_programming).
special_case(bipartite_matching, assignment).
special_case(assignment, integer_programming).
special_case(set_cover, integer_programming).
special_case(edge_cover, set_cover).
special_case(horn_sat, sat).
special_case(two_sat, sat).
complement(sat, unsatisfiability).
complement(integer_programming, integer_infeasibility).
