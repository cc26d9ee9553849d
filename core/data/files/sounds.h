/**
 * What the headers of Ogg, MP3 and FLAC files say. Nothing is decoded: a line's length sets the time of all that
 * follows it, so every game must find the one that the server does, and the runtime has no library to ask.
 */
#ifndef BL_DATA_FILES_SOUNDS_H
#define BL_DATA_FILES_SOUNDS_H

#include "data/files/window.h"

typedef struct bl_sound_headers {
    double length; /**< In seconds. Negative when the headers don't tell. */
    bool is_whole; /**< The file doesn't end before they say. An MP3 that is cut between two frames is a shorter sound.
                    */
} bl_sound_headers;

/** False when the file is none of the three. */
bool bl_sound_read_headers(bl_window *file, bl_sound_headers *out);

#endif
