#include "intake/checker.h"

#include "intake/regex.h"

/* MinGW has no PCRE2, so the command line on Windows leaves patterns to the server. */
#ifdef _WIN32
const bl_checker bl_data_checker = {bl_data_check, bl_schema_file_check};
#else
const bl_checker bl_data_checker = {bl_data_check, bl_schema_file_check, &bl_pcre2_engine};
#endif
