/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Times NVIDIA's NPP for ocl-bench, which speaks to it as peer.h says.
 *
 * A request is: kind width height channels seconds size numbers...
 *
 * cc -O2 npp-peer.c -o ocl-bench-npp -I$CUDA/include -L$CUDA/lib64 \
 *     -lnppif -lnppig -lnppc -lcudart
 */

#define _POSIX_C_SOURCE 200809L

#include <cuda_runtime_api.h>
#include <nppcore.h>
#include <nppi_filtering_functions.h>
#include <nppi_geometry_transforms.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define RING 8
#define MAX_NUMBERS (127 * 127)
#define MAX_LAPS 1000
#define MAX_ROUNDS_PER_LAP 400
#define LAPS 5

static NppStreamContext context;

static struct {
  NppiSize size;
  int channels, step, taps, interpolation;
  double seconds, matrix[3][3];
  size_t bytes;
  Npp8u *host, *in[RING], *out[RING], *between;
  Npp32f *kernel;
} job;

typedef NppStatus (*Route) (const Npp8u *in, Npp8u *out);

#define CALL(name, ...) \
  (job.channels == 1 ? name##_8u_C1R_Ctx : name##_8u_C4R_Ctx) ( \
      __VA_ARGS__, context)
#define FILTER(name, in, out, ...) \
  CALL (name, in, job.step, job.size, (NppiPoint){ 0 }, out, job.step, \
      job.size, __VA_ARGS__, NPP_BORDER_REPLICATE)

static NppStatus
dense (const Npp8u *in, Npp8u *out)
{
  NppiSize size = { job.taps, job.taps };
  NppiPoint anchor = { job.taps / 2, job.taps / 2 };

  return FILTER (nppiFilterBorder32f, in, out, job.kernel, size, anchor);
}

static NppStatus
gauss (const Npp8u *in, Npp8u *out)
{
  return FILTER (nppiFilterGaussAdvancedBorder, in, out, job.taps, job.kernel);
}

static NppStatus
row_and_column (const Npp8u *in, Npp8u *out)
{
  NppStatus status = FILTER (nppiFilterRowBorder32f, in, job.between,
      job.kernel, job.taps, job.taps / 2);

  return status < 0 ? status
                    : FILTER (nppiFilterColumnBorder32f, job.between, out,
                          job.kernel, job.taps, job.taps / 2);
}

static NppStatus
warp (const Npp8u *in, Npp8u *out)
{
  NppiRect all = { 0, 0, job.size.width, job.size.height };

  return CALL (nppiWarpPerspective, in, job.size, job.step, all, out, job.step,
      all, (const double (*)[3]) job.matrix, job.interpolation);
}

static const struct {
  const char *kind, *name;
  Route run;
  int interpolation;
} routes[] = {
  { "dense", "nppiFilterBorder32f", dense, 0 },
  { "separable", "nppiFilterGaussAdvancedBorder", gauss, 0 },
  { "separable", "row plus column", row_and_column, 0 },
  { "bilinear", "nppiWarpPerspective", warp, NPPI_INTER_LINEAR },
  { "bicubic", "nppiWarpPerspective", warp, NPPI_INTER_CUBIC },
};

static double
now (void)
{
  struct timespec time;

  clock_gettime (CLOCK_MONOTONIC, &time);
  return (double) time.tv_sec + (double) time.tv_nsec * 1e-9;
}

static int
by_value (const void *a, const void *b)
{
  double difference = *(const double *) a - *(const double *) b;

  return (difference > 0) - (difference < 0);
}

/* Every operation keeps the mean of noise, which is mid-grey. */
static int
is_drawn (void)
{
  double sum = 0;

  cudaMemcpy (
      job.host, job.out[0] + job.bytes / 2, job.step, cudaMemcpyDeviceToHost);
  for (int i = 0; i < job.step; i++)
    sum += job.host[i];
  return sum > 110.0 * job.step && sum < 145.0 * job.step;
}

/* The median time of a frame, in laps like ocl-bench's own. 0 on failure. */
static double
time_route (Route run, int *status)
{
  double laps[MAX_LAPS], end = 0;
  int n_laps = 0, count = 1, turn = 0;

  cudaMemset (job.out[0], 0, job.bytes);
  for (int lap = 0; n_laps == 0 || (n_laps < MAX_LAPS && now () < end); lap++) {
    double start = now (), frame, wanted;

    for (int i = 0; i < count; i++, turn++) {
      *status = run (job.in[turn % RING], job.out[turn % RING]);
      if (*status < 0)
        return 0;
    }
    *status = (int) cudaDeviceSynchronize ();
    if (*status != 0)
      return 0;
    frame = (now () - start) / count;
    wanted = job.seconds / LAPS / frame + 1;
    count = wanted < MAX_ROUNDS_PER_LAP ? (int) wanted : MAX_ROUNDS_PER_LAP;
    if (lap == 1)
      end = now () + job.seconds;
    else if (lap > 1)
      laps[n_laps++] = frame;
  }
  qsort (laps, n_laps, sizeof *laps, by_value);
  return is_drawn () ? laps[(n_laps - 1) / 2] : 0;
}

static int
reallocate (Npp8u **frame)
{
  cudaFree (*frame);
  return cudaMalloc ((void **) frame, job.bytes) == cudaSuccess;
}

static int
make_frames (void)
{
  size_t bytes = (size_t) job.step * job.size.height;
  unsigned long long state = 1;

  if (bytes == job.bytes)
    return 1;
  job.bytes = bytes;
  free (job.host);
  job.host = malloc (bytes);
  if (!job.host || !reallocate (&job.between))
    return 0;
  for (size_t i = 0; i < bytes; i++) {
    state = state * 6364136223846793005ULL + 1;
    job.host[i] = (Npp8u) (state >> 56);
  }
  for (int i = 0; i < RING; i++)
    if (!reallocate (&job.in[i]) || !reallocate (&job.out[i]) ||
        cudaMemcpy (job.in[i], job.host, bytes, cudaMemcpyHostToDevice))
      return 0;
  return 1;
}

static int
read_job (char *text)
{
  static double numbers[MAX_NUMBERS];
  static Npp32f reversed[MAX_NUMBERS];
  int count = 0;

  job.size.width = (int) strtol (text, &text, 10);
  job.size.height = (int) strtol (text, &text, 10);
  job.channels = (int) strtol (text, &text, 10);
  job.seconds = strtod (text, &text);
  job.taps = (int) strtol (text, &text, 10);
  job.step = job.size.width * job.channels;
  for (char *end; count < MAX_NUMBERS; text = end, count++) {
    numbers[count] = strtod (text, &end);
    if (end == text)
      break;
  }

  memcpy (job.matrix, numbers, sizeof job.matrix);
  /* NPP convolves, where the elements correlate. */
  for (int i = 0; i < count; i++)
    reversed[i] = (Npp32f) numbers[count - 1 - i];
  return count > 0 && job.step > 0 && job.size.height > 1 && make_frames () &&
      !cudaMemcpy (
          job.kernel, reversed, sizeof reversed, cudaMemcpyHostToDevice);
}

static void
answer (char *request)
{
  size_t kind_length = strcspn (request, " ");
  const char *fastest = NULL;
  double best = 0;
  int status = 0, has_lost_route = 0;

  if (!read_job (request + kind_length)) {
    printf ("nan bad request (%s)\n", cudaGetErrorString (cudaGetLastError ()));
    return;
  }
  for (size_t i = 0; i < sizeof routes / sizeof *routes; i++) {
    double seconds;

    if (strncmp (request, routes[i].kind, kind_length) != 0)
      continue;
    job.interpolation = routes[i].interpolation;
    seconds = time_route (routes[i].run, &status);
    has_lost_route |= seconds == 0;
    if (seconds > 0 && (!fastest || seconds < best)) {
      fastest = routes[i].name;
      best = seconds;
    }
  }
  if (fastest)
    printf ("%g %s%s\n", best, fastest,
        has_lost_route ? " (its other route failed)" : "");
  else
    printf ("nan NPP drew no picture (status %d)\n", status);
}

int
main (void)
{
  const NppLibraryVersion *version = nppGetLibVersion ();
  struct cudaDeviceProp device;
  char *line = NULL;
  size_t capacity = 0;

  if (cudaGetDeviceProperties (&device, 0) ||
      cudaMalloc ((void **) &job.kernel, MAX_NUMBERS * sizeof *job.kernel)) {
    fprintf (stderr, "NPP: %s\n", cudaGetErrorString (cudaGetLastError ()));
    return EXIT_FAILURE;
  }
  context.nMultiProcessorCount = device.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
  context.nSharedMemPerBlock = device.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = device.major;
  context.nCudaDevAttrComputeCapabilityMinor = device.minor;

  setvbuf (stdout, NULL, _IOLBF, 0);
  printf ("NPP %d.%d.%d on %s\n", version->major, version->minor,
      version->build, device.name);
  while (getline (&line, &capacity, stdin) > 0)
    answer (line);
  free (line);
  return EXIT_SUCCESS;
}
