family: bookshelf
# Twice the shortest derivation, which takes two steps for each level of depth.
steps: 8
settings: {depth: 2, distractors: 6}
