/** The handlers for running games, captures and the WebSocket handshake. */
#ifndef BL_ROUTES_GAMES_GAMES_H
#define BL_ROUTES_GAMES_GAMES_H

#include "routes/request/request.h"

/* capture_uploads.c */
void bl_post_capture(bl_request *request);

/* captures.c */
void bl_list_captures(bl_request *request);
void bl_get_capture(bl_request *request);
void bl_get_captured_recording(bl_request *request);
void bl_delete_capture(bl_request *request);
void bl_keep_capture(bl_request *request);

/* games.c */
void bl_list_games(bl_request *request);
void bl_get_game(bl_request *request);
void bl_list_instances(bl_request *request);
void bl_post_why_not(bl_request *request);
void bl_post_script(bl_request *request);
void bl_put_trial(bl_request *request);
void bl_delete_trial(bl_request *request);
void bl_put_game_branch(bl_request *request);
void bl_delete_game_branch(bl_request *request);
void bl_get_game_recording(bl_request *request);
void bl_post_game_recording(bl_request *request);
void bl_commit_trial(bl_request *request);

/* upgrade.c */
void bl_get_live(bl_request *request);

#endif
