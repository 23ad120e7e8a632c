-- One for each profile, so that partitions which were tried out on a simulation never reach hardware.
CREATE DATABASE demo;
CREATE DATABASE ibsim;
CREATE DATABASE hardware;
