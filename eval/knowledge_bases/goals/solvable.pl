% Closure properties of finite groups, and some facts about particular ones.
% product(G, H) is the direct product, derived(G) the commutator subgroup, and wreath(G, H) the wreath product.

if(cyclic(G), abelian(G)).
if(and(order(G, N), prime(N)), cyclic(G)).
if(and(order(G, N), prime_square(N)), abelian(G)).
if(and(order(G, N), prime_power(N)), nilpotent(G)).
if(and(order(G, N), odd(N)), solvable(G)).
if(and(order(G, N), squarefree(N)), supersolvable(G)).
if(abelian(G), nilpotent(G)).
if(nilpotent(G), supersolvable(G)).
if(supersolvable(G), solvable(G)).
if(metacyclic(G), supersolvable(G)).
if(and(extension(G, N, Q), and(cyclic(N), cyclic(Q))), metacyclic(G)).
if(and(central_extension(G, Q), nilpotent(Q)), nilpotent(G)).
if(and(fixed_point_free(G, N), prime(N)), nilpotent(G)).

if(and(subgroup(H, G), abelian(G)), abelian(H)).
if(and(subgroup(H, G), nilpotent(G)), nilpotent(H)).
if(and(subgroup(H, G), solvable(G)), solvable(H)).
if(and(extension(G, N, Q), solvable(G)), solvable(Q)).
if(and(extension(G, N, Q), and(solvable(N), solvable(Q))), solvable(G)).
if(extension(G, N, Q), subgroup(N, G)).
if(and(subgroup(K, H), subgroup(H, G)), subgroup(K, G)).

if(and(abelian(G), abelian(H)), abelian(product(G, H))).
if(and(nilpotent(G), nilpotent(H)), nilpotent(product(G, H))).
if(and(solvable(G), solvable(H)), solvable(product(G, H))).
if(and(solvable(G), solvable(H)), solvable(wreath(G, H))).
if(solvable(derived(G)), solvable(G)).
if(supersolvable(G), nilpotent(derived(G))).

order(c2, 2). order(c3, 3). order(v4, 4). order(s3, 6). order(q8, 8). order(d8, 8). order(a4, 12).
order(f21, 21). order(s4, 24). order(sl23, 24). order(gl23, 48). order(a5, 60). order(s5, 120). order(psl27, 168).
prime(2). prime(3). prime(5). prime(7).
prime_square(4). prime_square(9).
prime_power(4). prime_power(8). prime_power(9).
odd(3). odd(21).
squarefree(6). squarefree(21).

extension(s3, c3, c2). extension(a4, v4, c3). extension(s4, a4, c2). extension(s4, v4, s3).
extension(sl23, q8, c3). extension(gl23, sl23, c2). extension(gl23, c2, s4). extension(s5, a5, c2).
central_extension(q8, v4). central_extension(d8, v4). central_extension(sl23, a4).
subgroup(s4, s5). subgroup(s4, psl27). subgroup(f21, psl27). subgroup(a4, a5). subgroup(d8, s4).
subgroup(s3, s4). subgroup(s3, a5). subgroup(gl23, gl27). subgroup(sl23, sl25).
