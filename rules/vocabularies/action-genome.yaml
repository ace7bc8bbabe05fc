# The contact relations of Action Genome (Ji, Krishna, Fei-Fei, Niebles, 2020), as our facts.
carrying: carry
drinking from: drink from
eating: eat
holding: hold
leaning on: lean on
lying on: lie on
not contacting: apart
sitting on: sit on
standing on: stand on
touching: in reach
