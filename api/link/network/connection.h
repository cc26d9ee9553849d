/** The live connection, from the game's thread. */
#ifndef BL_LINK_NETWORK_CONNECTION_H
#define BL_LINK_NETWORK_CONNECTION_H

#include "link/network/shared.h"

/** Opens and closes the socket as needed, and fills in what `news` says of it. */
void bl_connection_poll(bl_network *network, bl_news *news);

#endif
