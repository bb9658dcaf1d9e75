// The release of farm itself. The generator, the protocol and the dataset format have their own.
#pragma once

#define FARM_VERSION "0.2.0"
