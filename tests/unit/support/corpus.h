/** Other people's files, which are kept outside the project. Where they are absent, these skip the test and say so. */
#ifndef BL_TESTS_CORPUS_H
#define BL_TESTS_CORPUS_H

/** A real file, such as "plays/chain.json". */
const char *corpus_text(const char *path);

/** The JSON example at `index` in the description of a kind's format, or NULL past the last. */
const char *format_example(const char *kind, int index);

#endif
