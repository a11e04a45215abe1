- hosts: webservers:dbservers
  gather_facts: false
  tasks:
    - debug:
