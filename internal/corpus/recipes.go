package corpus

// Recipes lists the real programs. The first four use restrict locals; Eigen
// has restrict parameters under many layers of templates.
var Recipes = []Recipe{
	{
		Name:      "opus",
		Package:   "opus",
		Flags:     "-O2",
		Bootstrap: `autoreconf --force --install`,
		Configure: `"$SRC/configure" --disable-shared --disable-doc`,
		Make:      `make`,
		Check:     `make check`,
		Prepare:   `cc -O2 "$DATA/signal.c" -o signal -lm && ./signal sound >sound.pcm`,
		Workload: `./opus_demo audio 48000 2 96000 sound.pcm music.pcm 2>&1
			./opus_demo voip 16000 1 16000 sound.pcm speech.pcm 2>&1`,
		Result: `cksum music.pcm speech.pcm`,
	},
	{
		Name:    "openjpeg",
		Package: "openjpeg2",
		Flags:   "-O3 -DNDEBUG",
		// The Release type would add -ffast-math, under which two right builds may differ.
		Configure: `cmake "$SRC" -DCMAKE_BUILD_TYPE=None -DBUILD_STATIC_LIBS=OFF -DBUILD_TESTING=ON -DBUILD_UNIT_TESTS=ON`,
		Make:      `make opj_compress opj_decompress opj_dump`,
		// The other tests need a set of images that is not in the source package.
		Check: `make test_tile_encoder test_tile_decoder test_decode_area j2k_random_tile_access
			make testempty0 testempty1 testempty2 test_sparse_array
			ctest --output-on-failure --no-tests=error -R '^(tte|ttd|rta|tda|testempty)'
			bin/test_sparse_array`,
		Prepare: `cc -O2 "$DATA/signal.c" -o signal -lm && ./signal picture >picture.ppm`,
		Workload: `bin/opj_compress -i picture.ppm -o lossless.j2k
			bin/opj_decompress -i lossless.j2k -o lossless.ppm
			bin/opj_compress -i picture.ppm -o lossy.j2k -I -r 20
			bin/opj_decompress -i lossy.j2k -o lossy.ppm`,
		Result: `cksum lossless.j2k lossless.ppm lossy.j2k lossy.ppm`,
	},
	{
		Name:      "bzip3",
		Package:   "bzip3",
		Flags:     "-O2",
		Bootstrap: `dpkg-parsechangelog -S Version | sed 's/-.*//' >.tarball-version && ./bootstrap.sh`,
		Configure: `"$SRC/configure" --disable-shared --disable-arch-native`,
		Make:      `make`,
		Check:     `make roundtrip`,
		Workload: `./bzip3 -e -f "$SRC/examples/shakespeare.txt" text.bz3
			./bzip3 -d -f text.bz3 text`,
		Result: `cmp text "$SRC/examples/shakespeare.txt" && cksum text.bz3`,
	},
	{
		Name:      "libsharp",
		Package:   "libsharp",
		Flags:     "-O3 -march=native",
		Bootstrap: `autoreconf --force --install`,
		Configure: `"$SRC/configure" --disable-shared --disable-openmp`,
		Make:      `make`,
		Check:     `make check`,
		Prepare:   `$CC $CFLAGS -I"$SRC" "$DATA/harmonics.c" .libs/libsharp.a -lm -o harmonics`,
		Workload:  `./harmonics >result`,
		Result:    `cat result`,
	},
	{
		Name:     "eigen",
		Flags:    "-O2 -DNDEBUG",
		Make:     `$CXX $CXXFLAGS -std=c++17 $(pkg-config --cflags eigen3) "$SRC/heat.cpp" -o heat`,
		Check:    `./heat`,
		Workload: `./heat >result`,
		Result:   `cat result`,
	},
}
