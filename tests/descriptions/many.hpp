#pragma once

// 256 names, from pa00 to sd33.
#define MANY_4(x) x##0, x##1, x##2, x##3
#define MANY_16(x) MANY_4(x##0), MANY_4(x##1), MANY_4(x##2), MANY_4(x##3)
#define MANY_64(x) MANY_16(x##a), MANY_16(x##b), MANY_16(x##c), MANY_16(x##d)
#define MANY_256 MANY_64(p), MANY_64(q), MANY_64(r), MANY_64(s)
