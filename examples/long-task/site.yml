# For after "terraform apply && tf-inventory wait": a task that outlasts an SSH
# connection, and a restart of the SSH server itself.
- name: Run long tasks
  hosts: target_nodes
  gather_facts: false
  vars:
    long_command: apt-get --yes dist-upgrade
    restart_command: systemctl restart ssh
  tasks:
    - name: Start the long task, and let go of it
      ansible.builtin.shell: "{{ long_command }}"
      async: 3600
      poll: 0
      register: job

    - name: Ask until it is done
      ansible.builtin.async_status:
        jid: "{{ job.ansible_job_id }}"
      register: status
      until: status is finished
      retries: 1800
      delay: 2

    - name: Restart the SSH server once this task has returned
      ansible.builtin.shell: sleep 1 && {{ restart_command }}
      async: 60
      poll: 0

    # ansible_host, because the host's name need not resolve.
    - name: Wait on the controller for the server to answer again
      ansible.builtin.wait_for:
        host: "{{ ansible_host }}"
        port: "{{ ansible_port | default(22) }}"
        search_regex: OpenSSH
        delay: 3
        timeout: 300
      delegate_to: localhost

    - name: Carry on
      ansible.builtin.ping:
