/** The graphs of a recording that is being read: those that it carries, and the project's own. */
#ifndef BL_DEBUGGER_RECORDED_GRAPHS_H
#define BL_DEBUGGER_RECORDED_GRAPHS_H

#include "debugger/recording.h"
#include "document/document.h"

void bl_recording_open_graphs(bl_reader *reader, bl_recording *recording);

#endif
