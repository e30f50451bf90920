//! Agents in other processes.
