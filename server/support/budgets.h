/** What the server's memory is divided into. A game's token is public, so games draw on none of the team's budgets. */
#ifndef BL_SUPPORT_BUDGETS_H
#define BL_SUPPORT_BUDGETS_H

#include "support/caps.h"
#include "support/meter.h"
#include "support/metrics.h"
#include "support/quota.h"

typedef struct bl_budgets {
    bl_memory_budget work, game_work; /**< For requests while a worker runs them. */
    bl_memory_budget previews;
    bl_quota game_transfers; /**< Memory of games' requests, from their head until their reply is sent. */
    bl_quota game_scratch;   /**< Those requests' scratch files. */
    bl_quota game_sockets;   /**< The number of WebSockets that game tokens have open. */
    bl_quota live_games;     /**< Memory of games on the live stream: their reports and their queues. */
    bl_quota live_editors;   /**< Editors' queues, all as one holder. */
    bl_counter games_cut_off, games_slowed;
} bl_budgets;

/** Returns NULL when out of memory. The transport sets the size of `game_sockets`. */
bl_budgets *bl_budgets_create(const bl_caps *caps);
void bl_budgets_destroy(bl_budgets *budgets);

void bl_budgets_write_metrics(bl_budgets *budgets, bl_buffer *out);

#endif
