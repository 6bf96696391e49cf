"""The n-gram classifier of Waldis, Mazzola and Kaufmann, *Concept Extraction with Convolutional Neural Networks*."""
