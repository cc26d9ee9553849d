/** Sample documents that tests read from disk. */
#ifndef BL_TESTS_CORPUS_H
#define BL_TESTS_CORPUS_H

/** A real file from outside the project, such as "plays/chain.json". Where it is absent, the test skips and says so. */
const char *corpus_text(const char *path);

/** The first JSON example on the manual's page about a kind. */
const char *manual_example(const char *kind);

#endif
