//! Reads bash: which commands a line runs, with which words, in which folder.
