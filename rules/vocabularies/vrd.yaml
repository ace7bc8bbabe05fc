# Predicates of VRD (Lu, Krishna, Bernstein, Fei-Fei, 2016) that our rules spell otherwise.
in the front of: in front of
lying on: lie on
on the left of: left of
on the right of: right of
on the top of: on top of
taller than: taller
