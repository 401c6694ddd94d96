kb: ballad.pl
steps: 8
reward: {count: rhyme}
