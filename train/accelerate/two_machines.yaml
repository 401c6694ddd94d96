# Two machines with eight GPUs each, and a shared file system. On each, add
#   --machine_rank 0|1 --main_process_ip ADDRESS_OF_MACHINE_0
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 2
num_processes: 16
main_process_port: 29500
mixed_precision: "no"
use_cpu: false
