"""From mentions to concepts: group the variants, score the groups, and choose among them."""
