/** Showing a run of recordings. `report` is the JSON that bl_suite_write() gives. */
#ifndef BL_CLI_TEST_REPORT_H
#define BL_CLI_TEST_REPORT_H

#include "json/json.h"

/** Prints each result with why it failed, each graph's coverage, and the totals. */
void bl_report_print(const bl_json_value *report, bool lists_unused);

/** Appends a JUnit XML file, with a suite for each graph's recordings. */
void bl_report_write_junit(const bl_json_value *report, bl_buffer *out);

bool bl_result_is(const bl_json_value *result, const char *outcome);

#endif
