/** The graphs of a recording that is being read: those that it carries, and the project's own. */
#ifndef BL_KINDS_RECORDINGS_RECORDED_GRAPHS_H
#define BL_KINDS_RECORDINGS_RECORDED_GRAPHS_H

#include "animation/replay/recording.h"
#include "data/documents/document.h"

void bl_recording_open_graphs(bl_reader *reader, bl_recording *recording);

#endif
