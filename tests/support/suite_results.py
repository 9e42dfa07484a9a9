"""A small result of each Rodinia, Pannotia and ISPASS program that writes text."""
import re

# In each result, <a|b|c> is the golden's value, one that is close enough, and a wrong one.
# [[a|b]] is an index or count, and one that no tolerance excuses.
HOTSPOT = "0\t341.069\n[[1|2]]\t<338.14|338.141|338.15>\n2\t329.5\n"
BFS = "0) cost:0\n[[1|2]]) cost:<100000|100000|100001>\n2) cost:-1\n"
PER_NODE = "1: 0\n[[2|3]]: <100000|100000|100001>\n3: 19\n"
MATCHES = "> read_1\n     120     1    <25|25|24>\n> read_2\n> read_3\n      77     2    20\n"
FILES = [
    ("rodinia/b+tree", "***starting***\n\n***command: j count=[[2|3]], rSize=20 \n0    1680    21\n"
                       "[[1|2]]    <1271|1271|1272>    21\n"),
    ("rodinia/backprop", "input_weights[0] = 0.487\ninput_weights[[[1|2]]] = <0.868|0.869|0.870>\n"
                         "input_weights[2] = 0.5\n"),
    ("rodinia/bfs", BFS),
    ("rodinia/cfd", "2 [[192|193]]\n1.65907 <0.0007714|0.0007724|0.00078> 0 \n1.6 -0.001 0.2 \n"),
    ("rodinia/cfd", "2 192\n<1.38866|1.38867|1.389>\n1.39533\n"),
    ("rodinia/heartwall", "Total AVI Frames: [[104|105]]\n---Frame 0---\n--endo--\n"
                          "369\t<400|400|401>\t\n452\t455\t"),
    ("rodinia/heartwall", "common.endoRow[[[0|1]]] = <369|369|370>\ncommon.endoRow[1] = 400\n"),
    ("rodinia/hotspot", HOTSPOT),
    ("rodinia/hotspot3D", HOTSPOT),
    ("rodinia/hybridsort", "0.100000 <0.200000|0.200001|0.200002> 0.3\n0.4\n"),
    ("rodinia/lavaMD", "56.3, <48.145877|48.145977|48.16>, 47.7, -40.8\n57.2, -17.7, 15.3, 24.7\n"),
    ("rodinia/leukocyte", "\n[[0|1]],<101.500000|101.500100|101.6>,40.25\n1,7.5,9.25"),
    ("rodinia/myocyte", "WORKLOAD 0:\n\tTIME [[0|1]]:\n"
                        "\t\ty[0][0][[[0|1]]]=<1.9e-03|1.90001e-03|1.91e-03>\n\t\ty[0][0][1]=1\n"),
    ("rodinia/nw", "print traceback value GPU:\n19 <21|21|22> -6\n4"),
    ("rodinia/nw", "\n0\n-10\n\n-10\n<4|4|5>\n"),
    ("rodinia/srad_v1", "P2\n2 2\n[[255|254]]\n129 <122|123|124> \n1 2 \n"),
    ("rodinia/streamcluster", "[[90|91]]\n124.000000\n<0.557801|0.557802|0.558> 0.49 \n\n"
                              "7\n3.000000\n0.1 0.2 \n\n"),
    ("pannotia/bc", "0.000000\n<1500.25|1500.26|1501>\n"),
    ("pannotia/color", PER_NODE),
    ("pannotia/mis", "2\n<-2|-2|2>\n"),
    ("pannotia/pagerank", "0.000574\n<0.000999|0.001000|0.001001>\n"),
    ("pannotia/sssp", PER_NODE),
    ("ispass/BFS", BFS),
    ("ispass/CP", "1 17 1 [[200|201]]\n8.029e+04\n<-0.1164|-0.1165|-0.1166> \n" + "1.234 \n" * 16),
]
# The bare result, and how the program prints it.
PRINTED = [
    ("rodinia/gaussian", "0.05 <1.00|1.01|1.02> -0.00 \n",
     "Matrix m is: \n 0.00 0.00\n\nArray b is: \n1.00 0.01\n\nThe final solution is: \n{}\n"
     "Time total (including memory transfers)\t{time} sec\n"),
    ("rodinia/kmeans", "0: 199.48 <43.54|43.55|43.56>\n\n[[1|2]]: 2.25 0.00\n\n",
     "\n===== Centroid Coordinates =====\n{}Number of Iteration: 1\nTime: {time}\n"),
    ("rodinia/mummergpu", MATCHES, "{}"),
    ("rodinia/nn", "[[1984|1985]] 1 DEBBY 33.8 872 --> Distance=<4.390900|4.390897|4.391>\n", "{}"),
    ("rodinia/nn", "1984 1 DEBBY [[33.8|33.9]] 872 --> <4.390900|4.390897|4.391>\n", "{}PASSED\n"),
    ("rodinia/particlefilter", "XE: 16.226326\nYE: <16.645823|16.645824|16.65>\n",
     "TIME TO GET NEIGHBORS TOOK: {time}\n{}0.684328\nENTIRE PROGRAM TOOK {time}\n"),
    ("rodinia/pathfinder", "19 <16|16|17> 26 \n", "5 4 5 \n{}"),
    ("rodinia/srad_v2", "1.69188 2.06711 \n1.42858 <1.79608|1.79609|1.79640> \n",
     "Printing Output:\n{}Computation Done\n"),
    ("rodinia/srad_v2", "checksum2 = <28000.5|28000.6|28010>\n", "{}PASSED\n"),
    ("ispass/DG", "t=0.005000 Ez in [ <-0.987654|-0.987655|-0.988>, 0.9 ] \n", "took {time}\n{}"),
    ("ispass/LIB", "v  =    <224.32365417|224.3237|224.4>\nLb =     21.34835815\n",
     "{}Time (Greeks)   : {time} msec\n"),
    ("ispass/LPS", " rms error = <0.000000|0.000001|0.000002> \n", "CPU: {time} (ms)\n{}"),
    ("ispass/MUM", MATCHES, "{}"),
    ("ispass/NN-digits", "7 2 <1|1|9> 0 \n", "NUM=4\n{}"),
    ("ispass/NQU", "GPU: 8 queen = <92|92|91>  time = <1.50|77.25|1.50> msec\n",
     "CPU: 8 queen = 92  time = {time} msec\n{}"),
    ("ispass/RAY", "checksum=<123e4|123e4|123d4>\n", "{}Kernel Time: {time}\n"),
]
GOLDEN, CLOSE, WRONG = 1, 2, 3


def fill(template, value, index=1):
    text = re.sub(r"<([^<|]*)\|([^|]*)\|([^>]*)>", lambda found: found[value], template)
    return re.sub(r"\[\[([^[|]*)\|([^]]*)\]\]", lambda found: found[index], text)
