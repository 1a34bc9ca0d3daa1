project('sample', 'c', 'cpp', default_options: ['buildtype=debugoptimized', 'werror=true'])
executable('program', 'lib.c', 'main.cpp')
