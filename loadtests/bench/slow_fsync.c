/* For LD_PRELOAD: each fsync and fdatasync takes DELAY_MICROSECONDS longer. */

#define _GNU_SOURCE
#include <errno.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static int delayed(long call, int descriptor) {
  struct timespec left = {DELAY_MICROSECONDS / 1000000, DELAY_MICROSECONDS % 1000000 * 1000};
  while (nanosleep(&left, &left) == -1 && errno == EINTR) {
  }
  return syscall(call, descriptor);
}

int fsync(int descriptor) { return delayed(SYS_fsync, descriptor); }

int fdatasync(int descriptor) { return delayed(SYS_fdatasync, descriptor); }
