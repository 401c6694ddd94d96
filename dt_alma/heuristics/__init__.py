"""The 2021 paper: networks that give each potential inference a priority, and how they are trained."""
